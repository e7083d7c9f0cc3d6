version: "2"
linters:
  enable: [errorlint, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
