-- Which values share a nim-sum.
--
-- There is a row for each nim-sum, with the values of the positions that have
-- that nim-sum. If every row has just one value, the nim-sum determines the
-- value.
--
-- option rule (rule): the pass rule
-- needs: values
-- depends: bounds

SELECT nim_sum,
       sum(positions) AS positions,
       count(*) AS value_count,
       group_concat(value, ' ') AS value_set
-- Read in the order of its primary key, each value_set comes out ascending.
FROM value_groups INDEXED BY sqlite_autoindex_value_groups_1
WHERE rule = coalesce(nullif(:rule, ''), 'restrictive')
GROUP BY nim_sum
ORDER BY nim_sum;
