-- Single heaps that have the same plain value but differ with the pass.
--
-- For each plain value, a is the smallest non-empty heap with that value. The
-- heap b is the smallest with the same plain value but another value under the
-- rule. Any row shows that the value with the pass does not follow from a heap's
-- plain value and whether the heap is empty.
--
-- option rule (rule): the pass rule
-- needs: values
-- needs: heaps
-- depends: bounds
-- empty under: rules where the nim-sum fixes the value
-- empty in: games where a heap is worth its size
-- empty: Within these bounds, no two non-empty heaps have the same plain value and different values under this rule.

WITH chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
single AS (
  -- The first heap with each pair of values. The id of a single heap is its
  -- weight in the first slot.
  SELECT v.nim_sum AS plain, v.value, min(w.size) AS heap
  FROM id_weights w CROSS JOIN position_values v ON v.position_id = w.weight
  WHERE w.slot = 1 AND w.size > 0
    AND v.rule = (SELECT rule FROM chosen)
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key IN ('max_value', 'coordinates'))
  GROUP BY v.nim_sum, v.value
),
a AS (
  -- Beside min(), SQLite takes the other columns from the row that has it.
  SELECT plain, value, min(heap) AS heap FROM single GROUP BY plain HAVING count(*) > 1
)
SELECT a.plain, a.heap AS heap_a, a.value AS value_a, min(b.heap) AS heap_b, b.value AS value_b
FROM a JOIN single b ON b.plain = a.plain AND b.heap > a.heap
GROUP BY a.plain
ORDER BY a.plain;
