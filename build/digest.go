package build

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strconv"

	"nimpass/engine"
)

// A digest is the SHA-256 of the text that docs/trust.md defines. People cite
// it, so that text never changes.
type digest struct {
	rules []engine.Rule
	order []int
	hash  hash.Hash
	text  []byte // not yet hashed
}

func newDigest(game string, rules []engine.Rule) *digest {
	d := &digest{rules: rules, order: byName(rules), hash: sha256.New(), text: []byte(game + "\nheaps")}
	for _, i := range d.order {
		d.text = append(d.text, " "+rules[i].Name...)
	}
	d.text = append(d.text, '\n')
	return d
}

func (d *digest) add(heaps string, values []int) {
	d.text = append(d.text, heaps...)
	for _, i := range d.order {
		d.text = append(d.text, ' ')
		if d.rules[i].HasValues {
			d.text = strconv.AppendInt(d.text, int64(values[i]), 10)
		} else {
			d.text = append(d.text, outcome(values[i])...)
		}
	}
	d.text = append(d.text, '\n')
	if len(d.text) > 1<<14 {
		d.flush()
	}
}

func (d *digest) flush() {
	d.hash.Write(d.text)
	d.text = d.text[:0]
}

func (d *digest) sum() string {
	d.flush()
	return hex.EncodeToString(d.hash.Sum(nil))
}
