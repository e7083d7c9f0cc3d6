-- Known laws, tested against the rows of the file.
--
-- There is a row for each law that the game, rules and bounds of the file can
-- test. The column expected counts the positions that the law applies to, and
-- found counts those at which the law holds.
--
-- partial: stored
-- depends: bounds
-- empty: This file can test none of the known laws.

WITH RECURSIVE file AS (
  SELECT (SELECT value FROM dataset WHERE key = 'game') = 'nim' AS is_nim,
         NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value') AS whole,
         NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'defines' AND value <> 'leaves') AS is_sum,
         (SELECT CAST(value AS INTEGER) FROM dataset WHERE key = 'max_counters') AS max_counters
),
-- Laws that hold in every game. Each gives the value under a rule from the
-- value under another, or from the nim-sum.
identity(place, rule, other, statement) AS (VALUES
  (1, 'plain', 'plain', 'plain is the nim-sum'),
  (2, 'permissive', 'plain', 'permissive is the nim-sum XOR 1'),
  (5, 'permissive_2', 'plain', 'permissive_2 equals plain'),
  (6, 'restrictive_2', 'plain', 'restrictive_2 equals plain'),
  (7, 'restrictive_3', 'restrictive', 'restrictive_3 equals restrictive'),
  (8, 'no_repeat', 'plain', 'no_repeat is the nim-sum plus 1'),
  (9, 'per_player', 'plain', 'per_player has the outcomes of plain')
),
one_pass(place, rule) AS (
  SELECT 11 + 2 * (name = 'nonempty'), name FROM file, rules WHERE whole AND name IN ('restrictive', 'nonempty')
),
-- Each board that has room for a heap of its own value, split where that heap belongs.
split(rule, head, tail, value) AS (
  SELECT v.rule, '', heaps || '+', value
  FROM file, one_pass o CROSS JOIN position_values v ON v.rule = o.rule
  WHERE is_nim AND heap_count < (SELECT max(slot) FROM heap_slots)
    AND value BETWEEN 1 AND (SELECT max(size) FROM heap_values) AND counters + value <= coalesce(max_counters, 1e18)
  UNION ALL
  SELECT rule, head || CAST(tail AS INTEGER) || '+', substr(tail, instr(tail, '+') + 1), value
  FROM split WHERE tail <> '' AND CAST(tail AS INTEGER) < value
),
grown(rule, heaps) AS (
  SELECT rule, rtrim(head || value || '+' || tail, '+') FROM split WHERE tail = '' OR CAST(tail AS INTEGER) >= value
),
lost(rule, heaps) AS (
  SELECT rule, heaps FROM positions_by_value WHERE rule IN ('restrictive', 'nonempty') AND value = 0 AND counters > 0
),
tally(place, statement, expected, found, exceptions) AS (
  SELECT i.place, i.statement, (SELECT CAST(value AS INTEGER) FROM dataset WHERE key = 'positions'), (
    SELECT count(*) FROM position_values a JOIN position_values b USING (position_id)
    WHERE a.rule = i.rule AND b.rule = i.other AND CASE i.rule
      WHEN 'plain' THEN a.value = a.nim_sum
      WHEN 'permissive' THEN a.value = (a.nim_sum | 1) - (a.nim_sum & 1)
      WHEN 'no_repeat' THEN a.value = a.nim_sum + 1
      WHEN 'per_player' THEN a.outcome = b.outcome
      ELSE a.value = b.value END), 0
  FROM file, identity i
  -- Where a board is no sum of its heaps, nim_sum is defined as the plain value, so the first law says nothing.
  WHERE whole AND i.rule IN (SELECT name FROM rules) AND (is_sum OR i.rule <> 'plain')

  UNION ALL
  -- The id of a single heap is its weight in the first slot.
  SELECT 3, 'restrictive: one heap n is n+1 if odd, n-1 if even',
         count(*), sum(v.value = w.size + CASE w.size % 2 WHEN 1 THEN 1 ELSE -1 END), 0
  FROM file CROSS JOIN id_weights w CROSS JOIN position_values v ON v.position_id = w.weight
  WHERE is_nim AND whole AND w.slot = 1 AND w.size > 0 AND v.rule = 'restrictive'

  UNION ALL
  -- A partial file holds every loss, so it can test this one too.
  SELECT 4, 'restrictive: two heaps lose just at 2k-1 and 2k', expected, found, exceptions
  FROM file,
    (SELECT count(*) AS expected FROM file, heap_values
     WHERE size > 0 AND size % 2 = 0 AND 2 * size - 1 <= coalesce(max_counters, 2 * size)),
    (SELECT coalesce(sum(paired), 0) AS found, coalesce(sum(NOT paired), 0) AS exceptions FROM (
      SELECT counters % 4 = 3 AND heaps = (counters / 2) || '+' || (counters / 2 + 1) AS paired
      FROM positions_by_value WHERE rule = 'restrictive' AND value = 0 AND heap_count = 2))
  WHERE is_nim AND EXISTS (SELECT 1 FROM heap_slots WHERE slot = 2)
    AND EXISTS (SELECT 1 FROM rules WHERE name = 'restrictive')

  UNION ALL
  SELECT 10, 'no_repeat_2: 3 is worth 3, but 1+2 is worth 1',
         count(*), sum(value = CASE heaps WHEN '3' THEN 3 ELSE 1 END), 0
  FROM file, position_values
  WHERE is_nim AND rule = 'no_repeat_2' AND heaps IN ('3', '1+2')
  GROUP BY rule HAVING count(*) = 2

  UNION ALL
  -- Each such board loses with that heap. The exceptions are the losses that do not arise so.
  SELECT place, rule || ': a value is one more heap',
         (SELECT count(*) FROM grown WHERE grown.rule = o.rule),
         (SELECT count(*) FROM grown WHERE grown.rule = o.rule AND rule || heaps IN (SELECT rule || heaps FROM lost)),
         (SELECT count(*) FROM lost WHERE lost.rule = o.rule AND rule || heaps NOT IN (SELECT rule || heaps FROM grown))
  FROM file, one_pass o
  WHERE is_nim

  UNION ALL
  -- A position whose nim-sum is above 0 has a move, though a state may then still have no counter.
  SELECT place + 1, o.rule || ': where the pass is legal, the value is never the nim-sum', count(*), sum(value <> nim_sum), 0
  FROM one_pass o CROSS JOIN position_values v ON v.rule = o.rule
  WHERE CASE WHEN o.rule = 'nonempty' OR (SELECT is_nim FROM file) THEN counters > 0 WHEN nim_sum > 0 THEN 1
    ELSE EXISTS (SELECT 1 FROM moves WHERE from_id = position_id) END
  GROUP BY place
)
SELECT statement, expected, found, found = expected AND exceptions = 0 AS holds
FROM tally
WHERE expected > 0
ORDER BY place;
