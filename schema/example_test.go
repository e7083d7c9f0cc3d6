package schema_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

func ExampleOpen() {
	ctx := context.Background()
	d, err := schema.Open(ctx, "testdata/format1/default.db")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = d.Close() }()
	fmt.Println(d.Game, "with", d.Bounds())

	err = d.Query(ctx, `SELECT heaps FROM positions WHERE restrictive = ? ORDER BY id`, func(rows *sqlx.Rows) error {
		for rows.Next() {
			var heaps string
			if err := rows.Scan(&heaps); err != nil {
				return err
			}
			fmt.Println(heaps)
		}
		return nil
	}, 10)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// nim with at most 3 heaps of at most 7
	// 2+5+6
	// 3+4+6
}
