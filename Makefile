# build, demo, test and install need only Go and make.

# Go's cache keeps a separate copy of each library for each set of flags, so every command here gets the same ones.
export CGO_ENABLED = 0
export GOFLAGS += -trimpath

LINT      = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
DIST      = dist
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME  = 30s

# Programs that some tests use. A test is skipped where its program is missing,
# unless NIMPASS_REQUIRE names it.
TOOLS = sqlite3 sqlite3-3.25 datasette python3 pandas fastparquet duckdb chromium pdftoppm pdftotext dot tmux git sha256sum
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: build demo install test tools test-all test-datasette test-corruption test-race fuzz lint bench transcripts pictures dist clean

build:
	go build -ldflags='-s -w' .

demo: build
	@test -e nimpass.db || ./nimpass build
	./nimpass query witnesses

install:
	go install .

# make lint runs go vet, which would add a quarter of a minute to the first run of the tests.
test:
	go test -count=1 -vet=off -timeout 40m ./...
	@test -n "$$NIMPASS_THOROUGH" || echo "Skipped: the slow tests, such as those in a browser, and most rounds of the seeded tests (see make test-all)."
	@for tool in $(TOOLS); do \
		command -v $$tool >/dev/null || { test $$tool = pandas -o $$tool = fastparquet && python3 -c "import $$tool" 2>/dev/null; } || \
			echo "Skipped: the tests that need $$tool (see make test-all)."; \
	done

# This installs the programs that the tests use and that are missing. Most come from conda-forge, with micromamba.
# Chromium, the PDF tools, Graphviz and tmux come from Debian, which takes root.
tools: .tools/bin/sqlite3-3.25 .tools/bin/datasette .tools/bin/duckdb
	{ command -v chromium && command -v pdftoppm && command -v dot && command -v tmux; } >/dev/null || \
		{ apt-get update -qq && apt-get install -y -qq chromium poppler-utils graphviz tmux; }
	command -v sqlite3 >/dev/null || $(MAKE) .tools/bin/sqlite3

# This skips nothing, and gives the seeded tests all their rounds.
test-all: tools
	NIMPASS_THOROUGH=1 NIMPASS_REQUIRE='$(TOOLS)' $(MAKE) test

test-datasette: .tools/bin/datasette
	NIMPASS_REQUIRE=datasette go test -count=1 -v -run Datasette ./internal/e2e

test-corruption:
	go test -count=1 -timeout 3h -v -run Corruption ./internal/e2e -corruptions 10000

# The race detector needs a C compiler. These tests are those of the code that starts goroutines.
test-race:
	CGO_ENABLED=1 go test -race -count=1 -vet=off ./build ./internal/memory ./internal/reach ./internal/script ./internal/web ./schema \
		-run 'Cancel|Export|Budget|CountsNothing|DryRunOfStates|ScriptsAgree|SolveAgrees|EndlessLoop|LikelyMistake|SheetsThat|AtOnce|SlowSQL|QueryStops'
	CGO_ENABLED=1 go test -race -count=1 -vet=off ./internal/work

# Each target gets that long. What it finds is saved under testdata/fuzz, where make test replays it.
fuzz:
	@grep -r -o '^func Fuzz[A-Za-z]*' --include='*_test.go' build engine internal queries schema | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "./$$(dirname $$file)" || exit 1; \
	done

# $(call conda,PACKAGE,PROGRAM) installs a package and links its program as the target.
define conda
	micromamba create --yes --quiet --prefix '$(CURDIR)/.tools/$(@F)' --override-channels --channel conda-forge $(1)
	mkdir -p $(@D) && ln -sf ../$(@F)/bin/$(2) $@
endef

.tools/bin/sqlite3:
	$(call conda,sqlite,sqlite3)

.tools/bin/sqlite3-3.25:
	$(call conda,sqlite=3.25,sqlite3)

.tools/bin/duckdb:
	$(call conda,duckdb-cli,duckdb)

.tools/bin/datasette:
	$(call conda,datasette=0.65.2 pandas fastparquet pyarrow,datasette)
	ln -sf ../datasette/bin/python3 $(@D)/python3

lint:
	@files=$$(gofmt -l *.go build engine internal queries schema) && test -z "$$files" || { echo "gofmt would change: $$files"; exit 1; }
	go vet ./...
	go build ./...
	$(LINT) run ./...

bench:
	NIMPASS_REQUIRE=sqlite3 go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 1h ./engine ./internal/e2e

# Lists the code that files store, and rewrites the output in the README, the manual and the test transcripts. Read the diff.
transcripts:
	go test -count=1 -run 'CodeThatFilesStore' ./build -update
	go test -count=1 -run 'Transcripts' ./internal/e2e -update

# The pictures that the README, the page on games, the cookbook and the lesson make come from the commands that those pages show.
pictures: build
	dir=$$(mktemp -d) && trap 'rm -r "$$dir"' EXIT && \
	./nimpass build --quiet -d "$$dir/small.db" && \
	./nimpass plot groups -d "$$dir/small.db" --force --out docs/groups.png && \
	./nimpass build --quiet --max-heap 127 --max-value 0 -d "$$dir/losses.db" && \
	./nimpass plot losses -d "$$dir/losses.db" --force --out docs/losses.png && \
	./nimpass sheets --quiet -d "$$dir/sheets.db" && \
	./nimpass plot sequence --fixed 10 -d "$$dir/sheets.db" --force --out docs/sheet.png && \
	for page in README.md docs/games.md docs/cookbook.md docs/lesson.md; do \
		mkdir "$$dir/page" && sed -n 's/^\$$ //p' $$page | (cd "$$dir/page" && PATH='$(CURDIR)':"$$PATH" sh >/dev/null 2>&1; cp *.png '$(CURDIR)/docs') && \
		rm -r "$$dir/page" || exit 1; \
	done
	NIMPASS_THOROUGH=1 NIMPASS_REQUIRE=chromium go test -count=1 -run BrowserShowsEveryPage ./internal/e2e -screenshot '$(CURDIR)/docs/browser.png'

dist:
	rm -f '$(DIST)'/nimpass-*.tar.gz '$(DIST)'/nimpass-*.zip
	go run ./internal/dist '$(DIST)' $(PLATFORMS)

clean:
	rm -rf nimpass nimpass.exe dist .tools
