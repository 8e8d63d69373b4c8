// Package version tells which gclab this is.
package version

import "runtime/debug"

// String is the tag or commit that the go command stamped into the binary, or "(devel)".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
