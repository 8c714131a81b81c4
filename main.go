// Command nodegate guards node classes and cluster topologies at admission, and reports their status.
package main

import (
	"os"

	"github.com/nodegate/nodegate/internal/cli"
)

func main() {
	os.Exit(cli.Run())
}
