-- Which values share a nim-sum.
--
-- There is a row for each nim-sum, with the values of the positions that have
-- that nim-sum. If every row has just one value, the nim-sum determines the
-- value.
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
)
SELECT nim_sum,
       sum(positions) AS positions,
       count(*) AS value_count,
       group_concat(value, ' ') AS value_set
-- Read in the order of its primary key, each value_set comes out ascending.
FROM value_groups INDEXED BY sqlite_autoindex_value_groups_1
WHERE rule = (SELECT rule FROM chosen)
GROUP BY nim_sum
ORDER BY nim_sum;
