package ask

import (
	"fmt"
	"strings"

	"nimpass/build"
)

// A build is small if it takes less time and less disk than these limits. A hint that suggests a larger build also
// states its cost.
const (
	smallSeconds = 2
	smallBytes   = 20 << 20
)

// CostRemark describes the cost of a build that is large, or whose size is unknown. It returns "" for a small build.
func CostRemark(cost build.Cost) string {
	if cost.Seconds < smallSeconds && cost.Disk < smallBytes && !cost.IsLeast() {
		return ""
	}
	return DescribeCost("That build", cost)
}

// DescribeCost says what the subject, such as "That build", needs and how long it takes, with any caveat on that.
func DescribeCost(subject string, cost build.Cost) string {
	text := strings.TrimSpace(fmt.Sprintf("%s needs %s, and takes %s.\n%s", subject, cost, cost.Time(), cost.Caveat()))
	b := cost.Spec.Limits().Tight()
	if twin, has := twinOf(cost.Spec.Game, b.Heaps); has && cost.Seconds >= smallSeconds {
		text += fmt.Sprintf("\n%s, and is far quicker: --game %s %s has all these boards.",
			twin.describe(), twin.name, twin.seeds(b.MaxHeap))
	}
	return text
}
