-- The turns that win from one position.
--
-- A turn wins if it leaves the opponent a loss. The turns are listed smallest
-- first. A partial file of Nim answers for any board within its bounds, whether
-- or not it stores that board. Outside nimpass, this SQL also gives no rows for a
-- board that is outside the file, and for a player with no legal turn, who under
-- a misere rule has won.
--
-- argument heaps (position): the position, such as 1+2+7, or the state
-- option rule (rule): the pass rule
-- partial: nim
-- gives: winning turns
-- empty: No turn leaves the opponent a loss.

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
),
-- The rest serves partial files, which have no options but hold every loss.
board AS (
  SELECT a.slot, a.size, coalesce(b.size, 0) AS below
  FROM heap a LEFT JOIN heap b ON b.slot = a.slot + 1
  WHERE (SELECT id FROM asked) NOTNULL
),
-- The nim-sum and the stored spelling of the board. XOR is (a | b) - (a & b).
folded(slot, nim_sum, counters, heaps) AS (
  SELECT slot, size, size, CAST(size AS TEXT) FROM board WHERE slot = 1
  UNION ALL
  SELECT b.slot, (nim_sum | b.size) - (nim_sum & b.size), counters + b.size, b.size || '+' || heaps
  FROM folded JOIN board b ON b.slot = folded.slot + 1 AND b.size > 0
),
-- One row if this is a partial file of Nim that covers the board and the rule.
covered AS (
  SELECT r.name AS rule, r.pass_legal, folded.nim_sum, folded.counters, folded.heaps
  FROM folded, rules r
  WHERE folded.counters = (SELECT sum(size) FROM word)
    AND r.name = (SELECT rule FROM chosen)
    AND r.name = (SELECT value FROM dataset WHERE key = 'rules')
    AND 'nim' = (SELECT value FROM dataset WHERE key = 'game')
    AND EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value')
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_counters' AND CAST(value AS INTEGER) < folded.counters)
)
SELECT kind, to_heaps, to_rule, heaps FROM (
  SELECT kind, to_heaps, to_rule, heaps, to_id
  FROM options
  WHERE position_id = (SELECT id FROM asked)
    AND rule = (SELECT rule FROM chosen)
    AND to_outcome = 'loss'
  UNION ALL
  -- Lower the last heap of each size to v, and look the result up.
  SELECT 'move', t.heaps, c.rule, c.heaps, t.position_id
  FROM covered c
  CROSS JOIN board s ON s.size > s.below
  CROSS JOIN heap_values v ON v.size < s.size
  CROSS JOIN position_values t ON t.rule = c.rule AND t.value = 0 AND t.position_id = (
    SELECT sum(w.weight) FROM board j CROSS JOIN id_weights w
    WHERE w.slot = j.slot
      AND w.size = CASE WHEN j.slot < s.slot THEN j.size ELSE max(j.below, min(j.size, v.size)) END)
  UNION ALL
  -- The pass leaves plain Nim, which is lost at nim-sum 0. No id is larger than this one.
  SELECT 'pass', heaps, 'plain', heaps, 9223372036854775807
  FROM covered
  WHERE nim_sum = 0 AND (pass_legal = 'always' OR pass_legal IN ('while_move', 'while_nonempty') AND counters > 0)
)
ORDER BY to_id;
