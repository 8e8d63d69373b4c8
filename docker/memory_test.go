//go:build deployment

package docker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// megabytesByUser adds up the proportional set size of the processes on the test's private network.
// That counts a shared page once, split among those that use it.
func megabytesByUser() map[int]int {
	ours, _ := os.Readlink("/proc/self/ns/net")
	processes, _ := filepath.Glob("/proc/[0-9]*")
	kilobytes := map[int]int{}
	for _, dir := range processes {
		network, _ := os.Readlink(dir + "/ns/net")
		info, err := os.Stat(dir)
		if network != ours || err != nil {
			continue
		}
		rollup, _ := os.ReadFile(dir + "/smaps_rollup")
		_, rest, _ := strings.Cut(string(rollup), "\nPss:")
		var size int
		if _, err := fmt.Sscan(rest, &size); err == nil {
			kilobytes[int(info.Sys().(*syscall.Stat_t).Uid)] += size
		}
	}
	for user := range kilobytes {
		kilobytes[user] /= 1024
	}
	return kilobytes
}

// watchMemory samples memory until the function that it returns is called, which gives each user's peak.
func watchMemory(t *testing.T, every time.Duration) func() map[int]int {
	peak := map[int]int{}
	stop := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			for user, now := range megabytesByUser() {
				peak[user] = max(peak[user], now)
			}
			select {
			case <-time.After(every):
			case <-stop:
				return
			case <-t.Context().Done():
				return
			}
		}
	})
	return func() map[int]int {
		close(stop)
		watcher.Wait()
		return peak
	}
}
