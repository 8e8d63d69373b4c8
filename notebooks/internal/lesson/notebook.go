package lesson

import "github.com/heaplab/gclab/internal/notebook"

// Notebook is the lesson in one language, not yet run.
func (l Lesson) Notebook(language string) *notebook.Notebook {
	var cells []notebook.Cell
	for i, block := range l.Blocks {
		if block.Prose != nil {
			cells = append(cells, notebook.Cell{Type: notebook.Markdown, Source: block.Prose[language]})
		} else {
			cells = append(cells, notebook.Cell{Type: notebook.Code, Source: block.Code})
		}
		if i == 0 {
			cells = append(cells, notebook.Cell{Type: notebook.Code, ID: "language", Source: "%env GCLAB_LANG " + language})
		}
	}
	return notebook.New(cells...)
}
