package script

import "testing"

func TestCodeIgnoresOnlyCommentsAndLayout(t *testing.T) {
	const original = "def f(n):\n    if n:\n        n = g(n, '# a')\n    return [n, 1]\n"
	for source, same := range map[string]bool{
		"\"\"\"A 'game'.\n\"\"\"\n# f\ndef f( n ):  # n\r\n\t'doc'\n\tif n:\n\t\tn=\\\ng(n,'# a')\n\n\treturn [n,\n1]": true,

		"def f(n):\n    if n:\n        n = g(n, '# a')\n        return [n, 1]\n":                 false,
		"def f(n):\n    if n:\n        n = g(n, '# b')\n    return [n, 1]\n":                     false,
		"def f(n):\n    if n:\n        n = g(n, '#  a')\n    return [n, 1]\n":                    false,
		"def f(n):\n    if n:\n        n = g(n, '# a')\n    return\n    [n, 1]\n":                false,
		"def f(n):\n    if n:  # c\r        n = 0\n        n = g(n, '# a')\n    return [n, 1]\n": false,
		"f'{exit()}'\n" + original: false,
		original + "exit(":         false,
	} {
		if got := Code(source) == Code(original); got != same {
			t.Errorf("%q has the code %q", source, Code(source))
		}
	}
	if Code("a == b") == Code("a = = b") {
		t.Error("a space within an operator counts as layout")
	}
}
