-- The value and outcome of one position under each rule.
--
-- The outcome is for the player about to move. The position must be one of the
-- file's fixed boards with one or two more heaps of any size. The value is blank
-- if the file shows that the position is a win, but not its value.
--
-- argument heaps (position): the position, such as 1+2+7
-- option rule (rule): the pass rule
-- rules: each
-- gives: value
-- holds: This is exact, in nim under RULE.

-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(text, '+', ' ')) FROM (SELECT :heaps AS text)
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words have the same rest, so that breaks ties.
heap AS (SELECT w.size, count(*) AS slot FROM word w JOIN word o ON (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.rest),
-- The board as a fixed one and two heaps a <= b, with its nim-sum and its stored spelling. XOR is (x | y) - (x & y).
folded(slot, a, b, fixed, heaps, nim_sum) AS (
  SELECT 0, 0, 0, '', '', 0 FROM heap WHERE slot = 1 AND size < 1e18 AND coalesce(:rule, '') IN ('', 'restrictive', 'nonempty')
  UNION ALL
  SELECT h.slot, CASE h.slot WHEN 2 THEN size ELSE a END, CASE h.slot WHEN 1 THEN size ELSE b END,
    CASE WHEN h.slot > 2 THEN size || '+' ELSE '' END || fixed, size || '+' || heaps, (nim_sum | size) - (nim_sum & size)
  FROM folded JOIN heap h ON h.slot = folded.slot + 1 AND size > 0
),
board AS (
  SELECT a, b, nim_sum, coalesce(nullif(rtrim(fixed, '+'), ''), '0') AS fixed,
    coalesce(nullif(rtrim(heaps, '+'), ''), '0') AS heaps
  FROM folded ORDER BY slot DESC LIMIT 1
),
-- Each sheet, at the heap a. Past the preperiod, a heap is as far from its value as its match in the first period.
beside_a AS (
  SELECT s.fixed, a + (
    SELECT value - heap FROM sheet_values v WHERE v.fixed = s.fixed
    AND heap = CASE WHEN a > preperiod THEN preperiod + (a - preperiod) % period ELSE a END) AS value
  FROM board, sheets s
),
-- The board is worth v exactly when it loses with one more heap of v.
known(value) AS (
  -- The sheet of all but the largest heap gives it outright.
  SELECT b + v.value - v.heap
  FROM board CROSS JOIN sheet_parts p ON p.rest = board.fixed AND p.heap = a
  CROSS JOIN sheets s ON s.fixed = p.fixed
  CROSS JOIN sheet_values v ON v.fixed = s.fixed
    AND v.heap = CASE WHEN b > preperiod THEN preperiod + (b - preperiod) % period ELSE b END
  UNION ALL
  -- Or else it is the heap that, with the fixed board, has a sheet which pairs a and b.
  SELECT p.heap
  FROM board CROSS JOIN sheet_parts p ON p.rest = board.fixed CROSS JOIN beside_a f ON f.fixed = p.fixed
  WHERE f.value = b
)
SELECT rule, value, CASE value WHEN 0 THEN 'loss' ELSE 'win' END AS outcome, heaps
FROM (SELECT 'plain' AS rule, nim_sum AS value FROM board
      UNION ALL
      SELECT coalesce(nullif(:rule, ''), 'restrictive'), (SELECT value FROM known)), board
WHERE board.fixed IN (SELECT fixed FROM sheets)
ORDER BY rule <> 'plain';
