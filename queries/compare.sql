-- The options of two positions side by side.
--
-- A row for each value, with the smallest option of each position that has it.
-- The first value that a side lacks is the value of that position.
--
-- argument a (position): the first position
-- argument b (position): the second position
-- option rule (rule): the pass rule
-- needs: values
-- empty: Neither position has a legal turn.

-- The numbers in each text, and a 0. There are none unless it is heaps parted by + or spaces.
WITH RECURSIVE typed(side, text) AS (VALUES ('a', :a), ('b', :b)),
word(side, size, rest) AS (
  SELECT side, 0, ltrim(replace(text, '+', ' ')) FROM typed
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT side, CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words of a text have the same rest, so that breaks ties.
heap AS (
  SELECT w.side, w.size, count(*) AS slot
  FROM word w JOIN word o ON o.side = w.side AND (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.side, w.rest
),
-- The weights of the heaps add up to the id of the position, if each has one.
board AS (
  SELECT side, p.id, p.heaps
  FROM (SELECT side, sum(weight) AS id FROM heap LEFT JOIN id_weights USING (slot, size)
        GROUP BY side HAVING min(weight NOTNULL OR size = 0)) asked
  CROSS JOIN positions p ON p.id = asked.id
),
cell AS (
  -- Beside min(), SQLite takes the other columns from the row that has it.
  SELECT side, to_value, to_heaps, kind, min(to_id)
  FROM board CROSS JOIN options ON position_id = board.id
  WHERE rule = coalesce(nullif(:rule, ''), 'restrictive')
  GROUP BY side, to_value
)
SELECT to_value AS value,
       max(CASE side WHEN 'a' THEN to_heaps END) AS option_of_a,
       max(CASE side WHEN 'b' THEN to_heaps END) AS option_of_b,
       max(CASE side WHEN 'a' THEN kind END) AS kind_a,
       max(CASE side WHEN 'b' THEN kind END) AS kind_b,
       (SELECT heaps FROM board WHERE side = 'a') AS a,
       (SELECT heaps FROM board WHERE side = 'b') AS b
FROM cell
WHERE (SELECT count(*) FROM board) = 2
  AND (SELECT has_values FROM rules WHERE name = coalesce(nullif(:rule, ''), 'restrictive'))
GROUP BY to_value
ORDER BY to_value;
