// Package build solves a problem into a dataset, and verifies a dataset against
// a fresh solve.
package build

import (
	"context"
	"fmt"

	"nimpass/engine"
	"nimpass/schema"
)

// Version is the release of nimpass, which a dataset stores as tool_version.
const Version = "1.0.0"

// Options adjust a build. The zero value is ready to use.
type Options struct {
	Force    bool            // replace an existing file
	Progress engine.Progress // may be nil
}

// Build solves the problem into a dataset at path. Whatever goes wrong, path
// holds what it held before or the whole new dataset. Without Force, an existing
// file gives an error that wraps [io/fs.ErrExist].
func Build(ctx context.Context, path string, problem engine.Problem, options Options) (schema.Meta, error) {
	target, err := resolve(path, options.Force)
	if err != nil {
		return schema.Meta{}, err
	}
	sweep(target) // before the free space is measured
	if _, err := Plan(target, problem); err != nil {
		return schema.Meta{}, err
	}
	c, err := newContents(problem, options.Progress)
	if err == nil {
		err = c.build(ctx, target, options.Force)
	}
	if err != nil {
		return schema.Meta{}, err
	}
	return c.meta, nil
}

func (c *contents) build(ctx context.Context, target string, force bool) error {
	d, err := newDraft(target)
	if err != nil {
		return err
	}
	defer d.discard()
	err = d.fill(func() error { return c.write(ctx, d.file.Name()) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("building %s: %w", target, err)
	}
	return d.publish(force)
}
