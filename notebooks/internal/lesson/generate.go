package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/runner"
)

// Generate runs the lesson at an index, and returns its notebook with static pictures.
//
// A cell that asks a real JVM keeps the output that it has in the previous notebook, if one is given,
// so that the result is the same with any JDK or none.
func (c Course) Generate(ctx context.Context, index int, language string, previous *notebook.Notebook) ([]byte, error) {
	nb, err := c.Notebook(index, language)
	if err != nil {
		return nil, err
	}
	if err := runner.Run(ctx, nb, runner.Options{Draw: charts.RenderBare}); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", language, c[index].File(), err)
	}
	for i, cell := range nb.Cells {
		if previous == nil || !AsksRealJVM(cell) {
			continue
		}
		if at := slices.IndexFunc(previous.Cells, func(old notebook.Cell) bool { return old.Source == cell.Source }); at >= 0 {
			nb.Cells[i].Outputs = previous.Cells[at].Outputs
		}
	}
	return nb.Marshal()
}
