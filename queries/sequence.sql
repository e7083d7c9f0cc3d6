-- The values of single heaps, without and with the pass.
--
-- There is a row for each size of heap, starting from 0, as in the OEIS.
--
-- option rule (rule): the pass rule
-- needs: values
-- needs: heaps
-- depends: bounds

WITH chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
)
SELECT w.size AS heap, v.nim_sum AS plain, v.value
-- The id of a single heap is its weight in the first slot.
FROM id_weights w CROSS JOIN position_values v ON v.position_id = w.weight
WHERE w.slot = 1
  AND v.rule = (SELECT rule FROM chosen)
  AND v.value NOTNULL
  AND NOT EXISTS (SELECT 1 FROM dataset WHERE key IN ('max_value', 'coordinates'))
ORDER BY w.size;
