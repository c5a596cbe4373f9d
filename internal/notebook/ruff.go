package notebook

import (
	"slices"
	"strings"
)

// pythonMagics are the cell magics whose body is Python.
var pythonMagics = strings.Fields("capture debug ipytest prun pypy python python3 time timeit")

// lineMagics are the commands that IPython also runs without their "%".
var lineMagics = strings.Fields(`alias alias_magic autoawait autocall automagic bookmark cd code_wrap colors conda config debug
	dhist dirs doctest_mode edit env gui history killbgscripts load load_ext loadpy logoff logon logstart logstate logstop lsmagic
	macro magic mamba matplotlib micromamba notebook page pastebin pdb pdef pdoc pfile pinfo pinfo2 pip popd pprint precision prun
	psearch psource pushd pwd pycat pylab quickref recall rehashx reload_ext rerun reset reset_selective run save sc set_env sx
	system tb time timeit unalias unload_ext who who_ls whos xdel xmode`)

// isPython reports whether Ruff checks c, and so counts its lines.
func (c cell) isPython() bool {
	if c.kind != "code" || c.language != "" && c.language != "python" {
		return false
	}
	first := strings.Fields(c.lines[0].text)
	if len(first) > 0 && slices.Contains(lineMagics, first[0]) && (len(first) == 1 || !isAssignment(first[1])) {
		return false
	}
	return !slices.ContainsFunc(c.lines, func(line codeLine) bool {
		command, ok := strings.CutPrefix(strings.TrimSpace(line.text), "%%")
		command, _, _ = strings.Cut(command, " ")
		return ok && !slices.Contains(pythonMagics, command)
	})
}

func isAssignment(operator string) bool {
	return slices.Contains(strings.Fields("= += -= *= /= //= %= **= &= |= ^="), operator)
}
