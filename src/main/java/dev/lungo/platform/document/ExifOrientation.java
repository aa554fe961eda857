package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.geom.AffineTransform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How a camera was held, as Exif's number from 1 to 8. A phone stores a photo as its sensor saw it,
 * and a model sees only the pixels.
 */
record ExifOrientation(int number) {
  static final ExifOrientation UPRIGHT = new ExifOrientation(1);
  private static final String MARK = "Exif\0\0";
  private static final int TAG = 0x112;
  private static final int ENTRY_BYTES = 12;

  static ExifOrientation ofJpeg(byte[] bytes) {
    int at = new String(bytes, 0, Math.min(bytes.length, 1 << 16), ISO_8859_1).indexOf(MARK);
    if (at < 0) {
      return UPRIGHT;
    }
    try {
      ByteBuffer tiff = ByteBuffer.wrap(bytes).position(at + MARK.length()).slice();
      tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
      int table = tiff.getInt(4);
      for (int row = 0; row < tiff.getShort(table); row++) {
        int entry = table + 2 + row * ENTRY_BYTES;
        if (tiff.getShort(entry) == TAG) {
          return new ExifOrientation(tiff.getShort(entry + 8));
        }
      }
    } catch (IndexOutOfBoundsException damaged) {
      // The picture itself may be whole.
    }
    return UPRIGHT;
  }

  boolean isUpright() {
    return number < 2 || number > 8;
  }

  boolean swapsSides() {
    return number >= 5 && number <= 8;
  }

  /** Turns a stored picture of this size upright. */
  AffineTransform correction(int width, int height) {
    return switch (number) {
      case 2 -> new AffineTransform(-1, 0, 0, 1, width, 0);
      case 3 -> new AffineTransform(-1, 0, 0, -1, width, height);
      case 4 -> new AffineTransform(1, 0, 0, -1, 0, height);
      case 5 -> new AffineTransform(0, 1, 1, 0, 0, 0);
      case 6 -> new AffineTransform(0, 1, -1, 0, height, 0);
      case 7 -> new AffineTransform(0, -1, -1, 0, height, width);
      case 8 -> new AffineTransform(0, -1, 1, 0, 0, width);
      default -> new AffineTransform();
    };
  }
}
