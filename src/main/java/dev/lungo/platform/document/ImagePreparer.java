package dev.lungo.platform.document;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * Shrinks an image to a size that providers accept. Every image is decoded first, because one
 * broken image would make the provider refuse all later requests of the conversation.
 */
final class ImagePreparer {
  private static final int MAX_SIDE = 2000;
  private static final int MAX_BYTES = 1 << 20;
  private static final long MAX_PIXELS = 100_000_000;
  private static final int MAX_MEGABYTES = 40;

  private ImagePreparer() {}

  static ObjectNode fit(Path file, String type) throws ToolException, IOException {
    if (Files.size(file) > MAX_MEGABYTES << 20) {
      throw new ToolException("The image is larger than the limit of " + MAX_MEGABYTES + " MB.");
    }
    byte[] bytes = Files.readAllBytes(file);
    if (type.equals("image/webp")) {
      return webp(bytes);
    }
    ImageIO.setUseCache(false);
    ImageReader reader = ImageIO.getImageReadersByMIMEType(type).next();
    try (ImageInputStream in = ImageIO.createImageInputStream(new ByteArrayInputStream(bytes))) {
      reader.setInput(in);
      int width = reader.getWidth(0);
      int height = reader.getHeight(0);
      ExifOrientation held =
          type.equals("image/jpeg") ? ExifOrientation.ofJpeg(bytes) : ExifOrientation.UPRIGHT;
      String description =
          "Image, " + (held.swapsSides() ? height + "x" + width : width + "x" + height);
      if ((long) width * height > MAX_PIXELS) {
        throw new ToolException(description + ": more than the limit of 100 megapixels.");
      }
      int side = Math.max(width, height);
      ImageReadParam subsampled = reader.getDefaultReadParam();
      int step = Math.max(1, side / MAX_SIDE);
      subsampled.setSourceSubsampling(step, step, 0, 0);
      BufferedImage image = reader.read(0, subsampled);
      return side <= MAX_SIDE
              && bytes.length <= MAX_BYTES
              && !type.equals("image/gif")
              && held.isUpright()
          ? result(description + ".", type, bytes)
          : shrink(image, held, description);
    }
  }

  /** The JDK cannot decode WebP, so only the length in its header is checked. */
  private static ObjectNode webp(byte[] bytes) throws ToolException, IOException {
    if (ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(4) + 8L != bytes.length) {
      throw new IOException("its length is wrong");
    } else if (bytes.length > MAX_BYTES) {
      throw new ToolException("The WebP image is larger than 1 MB. Convert it to PNG or JPEG.");
    }
    return result("Image.", "image/webp", bytes);
  }

  private static ObjectNode shrink(BufferedImage image, ExifOrientation held, String description)
      throws IOException {
    int side = Math.max(image.getWidth(), image.getHeight());
    for (double scale = Math.min(1, (double) MAX_SIDE / side); ; scale *= 0.7) {
      int width = Math.max(1, (int) Math.round(image.getWidth() * scale));
      int height = Math.max(1, (int) Math.round(image.getHeight() * scale));
      BufferedImage small =
          held.swapsSides()
              ? new BufferedImage(height, width, BufferedImage.TYPE_INT_RGB)
              : new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
      Graphics2D canvas = small.createGraphics();
      canvas.setRenderingHint(
          RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
      canvas.transform(held.correction(width, height));
      canvas.drawImage(image, 0, 0, width, height, Color.WHITE, null);
      for (String format : List.of("png", "jpeg")) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(small, format, out);
        if (out.size() <= MAX_BYTES) {
          String text =
              description + ", shown at " + small.getWidth() + "x" + small.getHeight() + ".";
          return result(text, "image/" + format, out.toByteArray());
        }
      }
    }
  }

  private static ObjectNode result(String text, String type, byte[] bytes) {
    return Json.object()
        .put("text", text)
        .put("type", type)
        .put("image", Base64.getEncoder().encodeToString(bytes));
  }
}
