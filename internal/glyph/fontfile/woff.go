package fontfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
)

// unpackWOFF returns the font inside a WOFF 1 file (https://www.w3.org/TR/WOFF/).
func unpackWOFF(data []byte) ([]byte, error) {
	var header struct {
		_, Flavour, _ uint32
		Tables        uint16
		_             [30]byte
	}
	file := bytes.NewReader(data)
	if err := binary.Read(file, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	tables := make([]struct{ Tag, Offset, Packed, Length, Checksum uint32 }, header.Tables)
	if err := binary.Read(file, binary.BigEndian, tables); err != nil {
		return nil, err
	}

	const headerSize, entrySize = 12, 16
	font := make([]byte, headerSize+entrySize*len(tables))
	binary.BigEndian.PutUint32(font, header.Flavour)
	binary.BigEndian.PutUint16(font[4:], header.Tables)
	for i, table := range tables {
		for j, field := range []uint32{table.Tag, table.Checksum, uint32(len(font)), table.Length} {
			binary.BigEndian.PutUint32(font[headerSize+entrySize*i+4*j:], field)
		}
		var r io.Reader = io.NewSectionReader(file, int64(table.Offset), int64(table.Packed))
		if table.Packed < table.Length {
			var err error
			if r, err = zlib.NewReader(r); err != nil {
				return nil, err
			}
		}
		content, err := io.ReadAll(io.LimitReader(r, int64(table.Length)))
		if err != nil {
			return nil, err
		}
		font = append(font, content...)
		font = append(font, make([]byte, -len(font)&3)...)
	}
	return font, nil
}
