package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnUnsuitableJavaIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	t.Setenv("GCLAB_LANG", "en")
	for want, script := range map[string]string{
		`another JDK (java version "25.0.2"`: `echo 'java version "25.0.2" 64-Bit Server VM'`,
		"another JDK (openjdk version":       `echo 'openjdk version "17.0.9" Eclipse OpenJ9 VM'`,
		"(21.0.1) is a JRE":                  `[ $1 = -version ] && echo 'version "21.0.1" 64-Bit Server VM' || { echo Module jdk.compiler not found; exit 1; }`,
		"java failed (exit status 3): oops":  "echo oops; exit 3",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "java"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
		if _, err := Open(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
