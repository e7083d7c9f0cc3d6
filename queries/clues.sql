-- What each value reveals about the positions that have it.
--
-- There is a row for each value. It gives the nim-sums, the numbers of heaps and
-- the numbers of counters of the positions with that value. The column fixes
-- names those of the three that are the same in all these positions. What holds
-- within the file's bounds may fail beyond them.
--
-- option rule (rule): the pass rule
-- needs: values
-- depends: bounds

WITH chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
clue AS (
  SELECT value,
         sum(positions) AS positions,
         count(*) AS nim_sum_count,
         group_concat(nim_sum, ' ') AS nim_sum_set,
         min(min_heap_count) AS min_heaps,
         max(max_heap_count) AS max_heaps,
         min(smallest_id) AS smallest_id,
         max(largest_id) AS largest_id
  -- The LIMIT keeps SQLite from dropping the order that nim_sum_set relies on.
  FROM (SELECT * FROM value_groups
        WHERE rule = (SELECT rule FROM chosen)
        ORDER BY value, nim_sum LIMIT -1)
  GROUP BY value
)
SELECT c.value, c.positions, c.nim_sum_count, c.nim_sum_set,
       c.min_heaps, c.max_heaps,
       smallest.counters AS min_counters,
       largest.counters AS max_counters,
       trim(CASE WHEN c.nim_sum_count = 1 THEN 'nim_sum ' ELSE '' END
         || CASE WHEN c.min_heaps = c.max_heaps THEN 'heap_count ' ELSE '' END
         || CASE WHEN smallest.counters = largest.counters THEN 'counters' ELSE '' END) AS fixes
FROM clue c
JOIN positions smallest ON smallest.id = c.smallest_id
JOIN positions largest ON largest.id = c.largest_id
ORDER BY c.value;
