// Package e2e tests the built program from outside, as its users meet it.
package e2e
