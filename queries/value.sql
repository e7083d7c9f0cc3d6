-- The value and outcome of one position under each rule.
--
-- The outcome is for the player about to move. The misere and per_player rules
-- give an outcome but no value.
--
-- argument heaps (position): the position, such as 1+2+7, or the state
-- partial: stored
-- rules: each
-- gives: value

-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
-- In a file of states, commas separate them too, and they may stand in brackets.
WITH RECURSIVE file(states) AS (SELECT EXISTS (SELECT 1 FROM dataset WHERE key = 'coordinates')),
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
SELECT v.rule, v.value, v.outcome, v.heaps
FROM position_values v JOIN rules r ON r.name = v.rule
WHERE v.position_id = (SELECT id FROM asked)
ORDER BY r.ordinal;
