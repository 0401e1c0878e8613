module example.com/stock-sync

go 1.22

require (
	github.com/gin-gonic/gin v1.10.0
	github.com/mattn/go-sqlite3 v1.14.22
	golang.org/x/sys v0.20.0 // indirect
)
