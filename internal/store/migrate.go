package store

import (
	"strconv"

	"go.etcd.io/bbolt"
)

const (
	metaBucket = "meta"
	formatKey  = "format"
)

// migrations[n] turns format n into format n+1. Append to it; never edit a released entry.
var migrations = []func(*bbolt.Tx) error{
	func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucket([]byte(metaBucket))
		return err
	},
}

func formatOf(tx *bbolt.Tx) int {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return 0
	}
	format, _ := strconv.Atoi(string(meta.Get([]byte(formatKey))))
	return max(format, 0)
}

func migrate(tx *bbolt.Tx) error {
	for _, step := range migrations[formatOf(tx):] {
		if err := step(tx); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte(strconv.Itoa(len(migrations))))
}
