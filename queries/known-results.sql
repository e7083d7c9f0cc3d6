-- Known laws, recomputed from the rows.
--
-- A row for each law that the game, rules and bounds of the file can test.
-- Expected is the number of positions that the law speaks of, and found the
-- number at which the rows bear it out.
--
-- partial: stored
-- empty: This file can test none of the known laws.

WITH file AS (
  SELECT (SELECT value FROM dataset WHERE key = 'game') = 'nim' AS is_nim,
         NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value') AS whole,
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
  WHERE whole AND i.rule IN (SELECT name FROM rules)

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
)
SELECT statement, expected, found, found = expected AND exceptions = 0 AS holds
FROM tally
WHERE expected > 0
ORDER BY place;
