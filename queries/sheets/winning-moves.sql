-- The turns that win from one position.
--
-- A turn wins if it leaves the opponent a loss. The turns are listed smallest
-- first. The position must be one of the file's fixed boards with one or two more
-- heaps of any size. Outside nimpass, this SQL also gives no rows for a board
-- that the file does not cover.
--
-- argument heaps (position): the position, such as 1+2+7
-- option rule (rule): the pass rule
-- gives: winning turns
-- holds: This is exact, in nim under RULE.
-- empty: No winning move: the player to move loses.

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
-- A fixed board, a and b are a loss exactly when its sheet pairs a and b. Each row is a heap, and what to leave of it.
win(size, kept) AS (
  SELECT b, f.value FROM board CROSS JOIN beside_a f USING (fixed)
  UNION
  SELECT a, b + v.value - v.heap
  FROM board CROSS JOIN sheets s USING (fixed) CROSS JOIN sheet_values v ON v.fixed = s.fixed
    AND v.heap = CASE WHEN b > preperiod THEN preperiod + (b - preperiod) % period ELSE b END
  UNION
  SELECT own.heap, lowered.heap
  FROM board CROSS JOIN sheet_parts own ON own.fixed = board.fixed
  CROSS JOIN sheet_parts lowered ON lowered.rest = own.rest AND lowered.heap < own.heap
  CROSS JOIN beside_a f ON f.fixed = lowered.fixed
  WHERE f.value = b
),
-- The heaps that each such move leaves, ascending. Of equal heaps, the last is played.
remains AS (
  SELECT win.size, kept,
    CASE h.slot WHEN (SELECT max(slot) FROM heap WHERE heap.size = win.size) THEN kept ELSE h.size END AS heap
  FROM win, heap h WHERE kept < win.size ORDER BY 1, 3 LIMIT -1
)
-- Of two moves that take as much, that in the smaller heap leaves the smaller board.
SELECT kind, to_heaps, to_rule, heaps FROM (
  SELECT 'move' AS kind, coalesce(group_concat(nullif(heap, 0), '+'), '0') AS to_heaps,
    coalesce(nullif(:rule, ''), 'restrictive') AS to_rule, size - kept AS taken, size
  FROM remains GROUP BY size
  UNION ALL
  -- The pass leaves plain Nim, which is lost at nim-sum 0.
  SELECT 'pass', heaps, 'plain', 0, 0 FROM board WHERE nim_sum = 0 AND b > 0 AND fixed IN (SELECT fixed FROM sheets)
), board
ORDER BY taken DESC, size;
