package filter_test

import (
	"testing"

	"github.com/crescent/crescent/internal/lab/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }
