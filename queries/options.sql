-- Every legal turn from one position, with the value that it leaves.
--
-- The turns are listed by the position that they leave, smallest first. Under a
-- rule that has values, the value of the position is the mex of to_value, which
-- is the least number missing from that column. The column to_outcome is for the
-- player who moves next. A player with no legal turn has lost, or under a misere
-- rule has won.
--
-- argument heaps (position): the position, such as 1+2+7, or the state
-- option rule (rule): the pass rule
-- gives: turns
-- empty: No legal turn: play has ended.

WITH RECURSIVE chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
-- In a file of states, commas separate them too, and they may stand in brackets.
file(states) AS (SELECT EXISTS (SELECT 1 FROM dataset WHERE key = 'coordinates')),
word(size, rest, place, state) AS (
  SELECT 0, ltrim(replace(text, '+', ' ')), 0, ''
  FROM (SELECT CASE WHEN states THEN replace(trim(:heaps, '()[]{} '), ',', '+') ELSE :heaps END AS text FROM file)
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')), place + 1, state || ', ' || CAST(rest AS INTEGER)
  FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words have the same rest, so that breaks ties.
heap AS (SELECT w.size, count(*) AS slot FROM word w JOIN word o ON (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.rest),
-- The weights of the heaps add up to the id of the position, if each has one.
asked AS (
  SELECT CASE
    WHEN NOT states THEN (
      SELECT CASE WHEN min(weight NOTNULL OR size = 0) THEN sum(weight) END FROM heap LEFT JOIN id_weights USING (slot, size))
    -- A coordinate's slot is its place. States that are too large for weights are found by their text.
    WHEN EXISTS (SELECT 1 FROM id_weights) THEN (
      SELECT CASE WHEN count(weight) = max(place) AND max(place) = (SELECT max(slot) FROM heap_slots) THEN sum(weight) END
      FROM word LEFT JOIN id_weights w ON w.slot = place AND w.size = word.size)
    ELSE (SELECT id FROM positions WHERE heaps = (SELECT '(' || substr(state, 3) || ')' FROM word WHERE rest = ''))
    END AS id
  FROM file
)
SELECT kind, to_heaps, to_rule, to_value, to_outcome, heaps
FROM options
WHERE position_id = (SELECT id FROM asked)
  AND rule = (SELECT rule FROM chosen)
ORDER BY to_id;
