package web

import (
	"cmp"
	"fmt"
	"io"
	"mime"

	"nimpass/internal/draft"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/schema"
)

// pagedOrDownload returns the requested page of the rows, with a download link for each format. If the request is
// itself for a download, it sends the download under the given file name instead, and returns a nil page.
func (l linker) pagedOrDownload(name string, rows answer) (*resultPage, error) {
	if format := l.params.Get("format"); format != "" {
		return nil, l.download(name, format, rows)
	}
	t, err := l.paged(rows)
	if err != nil {
		return nil, err
	}
	for _, format := range output.Formats() {
		if t.Rows != nil && (format != "bfile" || t.isSequence) {
			t.Downloads = append(t.Downloads, link{format, l.addressWith("format", format)})
		}
	}
	return t, nil
}

// download sends the rows as a file in the format that the user typed. It writes all the rows to a temporary file
// before it sends a byte, so that a failure can still be shown as an error page.
func (r request) download(name, typed string, rows answer) error {
	format, err := output.ParseFormat(typed)
	if err != nil {
		return err
	}
	temp, err := draft.NewScratch("nimpass-download-")
	if err != nil {
		return fmt.Errorf("cannot prepare the download: %w", err)
	}
	defer temp.Discard()
	var result output.Result
	if _, err := rows(func(rows output.Rows) (err error) {
		result, err = (&output.Printer{Out: temp, Format: format}).Print(rows)
		return err
	}); err != nil {
		return err
	}
	// Gap says why a b-file ends early. The b-file format allows comments, so the reason goes into the file.
	if result.Gap != "" {
		_, err = fmt.Fprintln(temp, "#", result.Gap)
	}
	size, errSize := temp.Seek(0, io.SeekCurrent)
	if err := cmp.Or(err, errSize); err != nil {
		return err
	}
	limit, _ := input.Number(r.params.Get("limit")) // An invalid limit has been refused.
	if limit > 0 && result.Rows >= int64(limit) {
		name += fmt.Sprint("-first-", limit)
	}
	extension, mediaType := output.FileType(format)
	r.attach(name, extension, mediaType+"; charset=utf-8", io.NewSectionReader(temp, 0, size), size)
	return nil
}

// attach sends a file for the browser to save. The notes on a result stay behind on its page, so the file's name says
// if the rows come from a partial file.
func (r request) attach(name, extension, mediaType string, content io.Reader, size int64) {
	if about, _ := r.about.(schema.Meta); about.Partial {
		name += "-partial"
	}
	h := r.out.Header()
	h.Set("Content-Type", mediaType)
	h.Set("Content-Length", fmt.Sprint(size))
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + extension}))
	// If the copy fails, the client has disconnected or can see from Content-Length that the file is incomplete.
	_, _ = io.Copy(r.out, content)
}
