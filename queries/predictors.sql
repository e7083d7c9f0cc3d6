-- Whether the nim-sum and one more number determine the value.
--
-- A predictor is a number such as the counters or the largest heap. A class is
-- all the positions with the same nim-sum and the same predictor. A class is
-- mixed if its positions have more than one value, so a predictor that determines
-- the value has no mixed class. The empty board is included, and its predictors
-- are all 0.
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
),
-- Each predictor sorts the table once, and that is all the cost. So a class is one
-- integer, and each LIMIT makes SQLite find it and the value before it sorts.
asked(rule) AS (
  SELECT name FROM rules
  WHERE name = (SELECT rule FROM chosen) AND has_values
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value')
),
class(place, predictor, mixed) AS (
  SELECT 1, 'counters', min(value) < max(value) FROM (
    SELECT counters << 32 | nim_sum AS class, value
    FROM position_values WHERE rule = (SELECT rule FROM asked) LIMIT -1)
  GROUP BY class
  UNION ALL
  -- Most positions have all the heaps that the bounds allow, and value_groups speaks for those.
  SELECT 2, 'heap_count', min(value) < max(value) FROM (
    SELECT max_heap_count << 32 | nim_sum AS class, value FROM value_groups WHERE rule = (SELECT rule FROM asked)
    UNION ALL
    SELECT heap_count << 32 | nim_sum, value
    FROM position_values WHERE rule = (SELECT rule FROM asked) AND heap_count < (SELECT max(slot) FROM heap_slots))
  GROUP BY class
  UNION ALL
  SELECT 3, 'largest', min(value) < max(value) FROM (
    SELECT h1 << 32 | p.nim_sum AS class, value
    FROM position_values JOIN positions p ON id = position_id WHERE rule = (SELECT rule FROM asked) LIMIT -1)
  GROUP BY class
  UNION ALL
  -- The smallest heap is the number that the text starts with.
  SELECT 4, 'smallest', min(value) < max(value) FROM (
    SELECT CAST(heaps AS INTEGER) << 32 | nim_sum AS class, value
    FROM position_values WHERE rule = (SELECT rule FROM asked) LIMIT -1)
  GROUP BY class
)
SELECT predictor, count(*) AS classes, sum(mixed) AS mixed_classes
FROM class
GROUP BY place
ORDER BY place;
