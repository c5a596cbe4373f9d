package terminal

import "testing"

func TestOnlyControlCodesAreReplaced(t *testing.T) {
	if got, want := Printable("é\t\x1b[2J\r\u009b\n"), "é\t\ufffd[2J\ufffd\ufffd\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
