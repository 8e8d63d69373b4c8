package charts

import (
	_ "embed"
	"encoding/base64"
	"sync"
)

//go:generate npm --prefix player ci --ignore-scripts
//go:generate npm --prefix player run build
//go:generate go test -run ^TestGallery -update

//go:embed player/bundle/player.js.gz
var player []byte

// Bundle is the HTML that brings every chart on a page to life.
func Bundle() string { return bundle() }

// The script unpacks the player once for each page. Inlined as it is, ECharts would hand itself to require.js.
var bundle = sync.OnceValue(func() string {
	return `<script>globalThis[Symbol.for("` + element + `")] ??= new Response(new Blob([Uint8Array.from(atob("` +
		base64.StdEncoding.EncodeToString(player) +
		`"), c => c.charCodeAt(0))]).stream().pipeThrough(new DecompressionStream("gzip"))).text()` +
		`.then(code => document.head.appendChild(document.createElement("script")).append(code))</script>`
})
