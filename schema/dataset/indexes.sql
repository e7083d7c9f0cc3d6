{{/* The indexes of format 1. This is a Go template over Meta.

Each costs over a third as much time as the rows themselves, so there are few.
None is needed on the heaps: id_weights turns them into an id. A partial file has
none, because its few values select too many rows for an index to help. */}}
{{- if not .Partial}}
CREATE INDEX positions_nim_sum ON positions (nim_sum);
{{range .Columns}}{{if and .HasValues (not (viaNimSum .))}}
CREATE INDEX positions_{{.Name}} ON positions ({{.Name}});
{{end}}{{end}}
{{- end}}
