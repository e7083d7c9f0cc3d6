package build

// This file tells which release has built a file, where verification has to allow for what that release did.

import (
	"strings"

	"nimpass/schema"
)

// releaseOf returns the release that built a file.
func releaseOf(about schema.Description) string {
	switch about := about.(type) {
	case schema.Atlas:
		return about.ToolVersion
	case schema.Sheets:
		return about.ToolVersion
	}
	return about.(schema.Meta).ToolVersion
}

// isOfRelease1 reports whether a release 1.x has built the file.
func isOfRelease1(about schema.Description) bool { return strings.HasPrefix(releaseOf(about), "1.") }

// asReadByRelease1 reports whether the file is a dataset that a release 1.x has built. If so, it returns a description
// with the default rule of those releases, which was restrictive if the file stored it, and otherwise the first rule.
func asReadByRelease1(about schema.Description) (meta schema.Meta, isOld bool) {
	meta, isDataset := about.(schema.Meta)
	if !isDataset || !isOfRelease1(about) {
		return schema.Meta{}, false
	}
	meta.Rules = meta.Rules[:1]
	if _, stored := meta.Rule("restrictive"); stored {
		meta.Rules = []string{"restrictive"}
	}
	return meta, true
}
