-- The positions on which two rules disagree.
--
-- The positions are listed smallest first. The query compares their values, or
-- their outcomes if either rule has no values.
--
-- argument rule_a (rule): the first rule
-- argument rule_b (rule): the second rule
-- depends: bounds
-- empty: The two rules agree on every position within these bounds.

SELECT a.heaps, a.value AS value_a, b.value AS value_b, a.outcome AS outcome_a, b.outcome AS outcome_b
FROM position_values a JOIN position_values b USING (position_id)
WHERE a.rule = :rule_a AND b.rule = :rule_b
  AND coalesce(a.value <> b.value, a.outcome <> b.outcome)
ORDER BY a.position_id;
