package pushservice

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
)

// The aes128gcm header of RFC 8188: salt, record size, key length and the sender's public key.
const (
	saltEnd   = 16
	sizeEnd   = saltEnd + 4
	keyLength = 65
	headerEnd = sizeEnd + 1 + keyLength
)

// decrypt does a browser's half of RFC 8291.
func decrypt(body []byte, key *ecdh.PrivateKey, auth []byte) ([]byte, error) {
	if len(body) < headerEnd || body[sizeEnd] != keyLength {
		return nil, errors.New("bad aes128gcm header")
	}
	salt, senderBytes, record := body[:saltEnd], body[sizeEnd+1:headerEnd], body[headerEnd:]
	if int64(len(record)) > int64(binary.BigEndian.Uint32(body[saltEnd:sizeEnd])) {
		return nil, errors.New("more than one record")
	}
	sender, err := ecdh.P256().NewPublicKey(senderBytes)
	if err != nil {
		return nil, err
	}
	shared, err := key.ECDH(sender)
	if err != nil {
		return nil, err
	}
	secret, err := hkdf.Key(sha256.New, shared, auth, "WebPush: info\x00"+string(key.PublicKey().Bytes())+string(senderBytes), 32)
	if err != nil {
		return nil, err
	}
	padded, err := openRecord(record, secret, salt)
	if err != nil {
		return nil, err
	}
	payload, last := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if !last {
		return nil, errors.New("no padding delimiter")
	}
	return payload, nil
}

func openRecord(record, secret, salt []byte) ([]byte, error) {
	key, err := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16)
	if err != nil {
		return nil, err
	}
	nonce, err := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	return gcm.Open(nil, nonce, record, nil)
}
