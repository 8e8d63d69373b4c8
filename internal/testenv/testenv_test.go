package testenv_test

import (
	"slices"
	"testing"

	"github.com/heaplab/gclab/internal/testenv"
)

// Other tests conclude that a page is offline and sound from two empty lists, so the lists must be able to fill.
func TestAPageReportsOutsideRequestsAndExceptions(t *testing.T) {
	page := testenv.StartBrowser(t).Open(t, `data:text/html,<img src="http://outside.invalid/a.png"><script>throw new Error("boom")</script>`)
	testenv.Eventually(t, "both to be noted", func() bool {
		return slices.Contains(page.OutsideRequests(), "http://outside.invalid/a.png") && len(page.Exceptions()) == 1
	})
}
