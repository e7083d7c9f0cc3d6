{{/* The optional objects of an atlas. This is a Go template over Atlas. */}}
{{template "readme"}}
{{with .Members.Columns}}
CREATE TABLE members (
  -- The constants of each game whose script has any. Join it to another table with USING (game).
  game TEXT, -- as in games
{{- range .}}
  "{{.Name}}" INTEGER, -- the constant {{.Constant}}, NULL if the game's script lacks it
{{- end}}
  PRIMARY KEY (game)
) WITHOUT ROWID;
{{end}}
