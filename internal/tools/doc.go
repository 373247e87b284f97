// Package tools holds what the build and the checks use, and the product does not.
package tools
