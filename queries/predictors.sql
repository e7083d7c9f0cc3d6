-- Whether the nim-sum and one more number fix the value.
--
-- A class is the positions that agree in the nim-sum and the predictor. It is
-- mixed if they take more than one value, so a predictor that works has no
-- mixed class. The empty board counts, with 0 for each number.
--
-- option rule (rule): the pass rule
-- needs: values

WITH predictor(place, name) AS (
  VALUES (1, 'counters'), (2, 'heap_count'), (3, 'largest'), (4, 'smallest')
),
class AS (
  SELECT place, name, min(v.value) < max(v.value) AS mixed
  FROM position_values v JOIN positions p ON p.id = v.position_id CROSS JOIN predictor
  WHERE v.rule = coalesce(nullif(:rule, ''), 'restrictive')
    AND v.value NOTNULL
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value')
  GROUP BY place, p.nim_sum, CASE name
    WHEN 'counters' THEN p.counters
    WHEN 'heap_count' THEN p.heap_count
    WHEN 'largest' THEN p.h1
    WHEN 'smallest' THEN CAST(p.heaps AS INTEGER) -- the number that the text starts with
  END
)
SELECT name AS predictor, count(*) AS classes, sum(mixed) AS mixed_classes
FROM class
GROUP BY place
ORDER BY place;
