package store

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.etcd.io/bbolt"
)

// Table is the name of a bucket whose values are T as JSON. The bucket is made by the first Put.
type Table[T any] string

// Get returns the record under key, and whether there is one.
func (t Table[T]) Get(tx *bbolt.Tx, key string) (record T, found bool, err error) {
	bucket := tx.Bucket([]byte(t))
	if bucket == nil {
		return record, false, nil
	}
	value := bucket.Get([]byte(key))
	if value == nil {
		return record, false, nil
	}
	record, err = t.decode(value)
	return record, true, err
}

// Put stores record under key.
func (t Table[T]) Put(tx *bbolt.Tx, key string, record T) error {
	value, err := json.Marshal(record)
	if err != nil {
		return err
	}
	bucket, err := tx.CreateBucketIfNotExists([]byte(t))
	if err != nil {
		return err
	}
	return bucket.Put([]byte(key), value)
}

// Delete removes the record under key, if there is one.
func (t Table[T]) Delete(tx *bbolt.Tx, key string) error {
	if bucket := tx.Bucket([]byte(t)); bucket != nil {
		return bucket.Delete([]byte(key))
	}
	return nil
}

// Each visits the records whose keys start with prefix, in key order. visit may change the table.
func (t Table[T]) Each(tx *bbolt.Tx, prefix string, visit func(key string, record T) error) error {
	for _, key := range t.keys(tx, prefix) {
		record, found, err := t.Get(tx, key)
		if err == nil && found {
			err = visit(key, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Clear removes the records whose keys start with prefix.
func (t Table[T]) Clear(tx *bbolt.Tx, prefix string) error {
	for _, key := range t.keys(tx, prefix) {
		if err := t.Delete(tx, key); err != nil {
			return err
		}
	}
	return nil
}

func (t Table[T]) keys(tx *bbolt.Tx, prefix string) []string {
	bucket := tx.Bucket([]byte(t))
	if bucket == nil {
		return nil
	}
	var keys []string
	cursor := bucket.Cursor()
	for key, _ := cursor.Seek([]byte(prefix)); key != nil && bytes.HasPrefix(key, []byte(prefix)); key, _ = cursor.Next() {
		keys = append(keys, string(key))
	}
	return keys
}

func (t Table[T]) decode(value []byte) (record T, err error) {
	if err := json.Unmarshal(value, &record); err != nil {
		return record, fmt.Errorf("a record in %q is damaged: %w", string(t), err)
	}
	return record, nil
}

// checkRecord relies on every value in the database being JSON.
func checkRecord(table, value []byte) error {
	if !json.Valid(value) {
		return fmt.Errorf("a record in %q is unreadable", table)
	}
	return nil
}
