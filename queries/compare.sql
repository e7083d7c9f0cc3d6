-- The options of two positions side by side.
--
-- There is a row for each value, with the smallest option of each position that
-- has that value. The value of a position is the least value for which it has no
-- option.
--
-- argument a (position): the first position
-- argument b (position): the second position
-- option rule (rule): the pass rule
-- needs: values
-- empty: Neither position has a legal turn.

WITH RECURSIVE chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
-- The numbers in each text, and a 0. There are none unless it is heaps separated by + or spaces.
-- In a file of states, commas separate them too, and they may stand in brackets.
file(states) AS (SELECT EXISTS (SELECT 1 FROM dataset WHERE key = 'coordinates')),
typed(side, text) AS (
  SELECT side, CASE WHEN states THEN replace(trim(text, '()[]{} '), ',', '+') ELSE text END
  FROM file, (SELECT 'a' AS side, :a AS text UNION ALL SELECT 'b', :b)
),
word(side, size, rest, place, state) AS (
  SELECT side, 0, ltrim(replace(text, '+', ' ')), 0, '' FROM typed
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT side, CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')), place + 1, state || ', ' || CAST(rest AS INTEGER)
  FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words of a text have the same rest, so that breaks ties.
heap AS (
  SELECT w.side, w.size, count(*) AS slot
  FROM word w JOIN word o ON o.side = w.side AND (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.side, w.rest
),
-- The weights of the heaps add up to the id of the position, if each has one.
asked(side, id) AS (
  SELECT side, sum(weight) FROM file, heap LEFT JOIN id_weights USING (slot, size)
  WHERE NOT states GROUP BY side HAVING min(weight NOTNULL OR size = 0)
  UNION ALL
  -- A coordinate's slot is its place. States that are too large for weights are found by their text.
  SELECT side, sum(weight) FROM file, word LEFT JOIN id_weights w ON w.slot = place AND w.size = word.size
  WHERE states GROUP BY side HAVING count(weight) = max(place) AND max(place) = (SELECT max(slot) FROM heap_slots)
  UNION ALL
  SELECT side, (SELECT id FROM positions WHERE heaps = '(' || substr(word.state, 3) || ')') FROM word
  WHERE rest = '' AND NOT EXISTS (SELECT 1 FROM id_weights)
),
board AS (SELECT asked.side, p.id, p.heaps FROM asked CROSS JOIN positions p ON p.id = asked.id),
cell AS (
  -- Beside min(), SQLite takes the other columns from the row that has it.
  SELECT side, to_value, to_heaps, kind, min(to_id)
  FROM board CROSS JOIN options ON position_id = board.id
  WHERE rule = (SELECT rule FROM chosen)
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
  AND (SELECT has_values FROM rules WHERE name = (SELECT rule FROM chosen))
GROUP BY to_value
ORDER BY to_value;
