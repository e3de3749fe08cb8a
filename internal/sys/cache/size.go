package cache

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const prefixes = " kMGT"

var sizeText = regexp.MustCompile(`^(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(i)?)?b?$`)

// ParseSize reads a number of bytes, such as 500MB, 20G or 1.5GiB.
func ParseSize(text string) (int64, error) {
	m := sizeText.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return 0, fmt.Errorf("%q is not a size such as 500MB or 20GB", text)
	}
	number, _ := strconv.ParseFloat(m[1], 64) // the pattern let only a number through
	base := 1000.0
	if m[3] != "" {
		base = 1024
	}
	return int64(min(number*math.Pow(base, float64(strings.Index(strings.ToLower(prefixes), m[2]))), 1<<62)), nil
}

// FormatSize writes a number of bytes for a reader.
func FormatSize(bytes int64) string {
	number, power := float64(bytes), 0
	for ; number >= 999.95 && power < len(prefixes)-1; power++ {
		number /= 1000
	}
	unit := strings.TrimSpace(prefixes[power:power+1]) + "B"
	return strings.TrimSuffix(fmt.Sprintf("%.1f", number), ".0") + " " + unit
}
