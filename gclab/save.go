package gclab

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/heaplab/gclab/gclab/host"
)

const maxSaveName = 100 // bytes, so that a file can be named after it

// saved holds the saves of a program that is not a notebook cell.
var saved struct {
	sync.Mutex
	programs map[string]Program
}

// Save keeps the lab under a name, for [Load] in a later cell. Each cell is a program of its own,
// so a variable does not carry over. Saves last until the kernel restarts.
func (l *Lab) Save(name string) {
	program := l.Program()
	if file := saveFile(name); file != "" {
		text, _ := program.MarshalText()
		// An interrupt in mid-write must not damage the earlier save.
		err := os.WriteFile(file+".new", text, 0o600)
		if err == nil {
			err = os.Rename(file+".new", file)
		}
		if err != nil {
			fail(t("The lab could not be saved as %q: %v", "无法把实验保存为 %q：%v"), name, err)
		}
		return
	}
	saved.Lock()
	defer saved.Unlock()
	if saved.programs == nil {
		saved.programs = map[string]Program{}
	}
	saved.programs[name] = program
}

// Load makes a fresh copy of a saved lab, by doing again all that was done to it.
func Load(name string) *Lab {
	program, err := readSave(name)
	if errors.Is(err, fs.ErrNotExist) {
		fail(t("No lab is saved as %q. First run the cell that calls lab.Save(%[1]q); restarting the kernel forgets every save.",
			"没有保存为 %q 的实验。请先运行调用 lab.Save(%[1]q) 的那个单元格；重启内核后，保存的实验会全部丢失。"), name)
	} else if err != nil {
		fail(t("The lab saved as %q cannot be read: %v", "无法读取保存为 %q 的实验：%v"), name, err)
	}
	return Replay(program)
}

func readSave(name string) (program Program, err error) {
	if file := saveFile(name); file != "" {
		text, err := os.ReadFile(file)
		if err == nil {
			err = program.UnmarshalText(text)
		}
		return program, err
	}
	saved.Lock()
	defer saved.Unlock()
	program, found := saved.programs[name]
	if !found {
		err = fs.ErrNotExist
	}
	return program, err
}

// saveFile is "" outside a notebook. The name goes in as hexadecimal, so it can be any text.
func saveFile(name string) string {
	if len(name) > maxSaveName {
		fail(t("The name of a save can have at most %d bytes.", "保存用的名字最长 %d 字节。"), maxSaveName)
	}
	if host.SaveDir() == "" {
		return ""
	}
	return filepath.Join(host.SaveDir(), fmt.Sprintf("lab-%x.txt", name))
}
