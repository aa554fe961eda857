package dev.lungo.platform.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagePreparerTest {
  /** The stored picture is 40 by 20, with a white top left corner. The last table is damaged. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          4d4d002a0000000800010112000300000001000100000000, 40, 2, 2
          4d4d002a0000000800010112000300000001000200000000, 40, 37, 2
          4d4d002a0000000800010112000300000001000300000000, 40, 37, 17
          4d4d002a0000000800010112000300000001000400000000, 40, 2, 17
          4d4d002a0000000800010112000300000001000500000000, 20, 2, 2
          4d4d002a0000000800010112000300000001000600000000, 20, 17, 2
          49492a000800000001001201030001000000060000000000, 20, 17, 2
          4d4d002a0000000800010112000300000001000700000000, 20, 17, 37
          4d4d002a0000000800010112000300000001000800000000, 20, 2, 37
          4d4d002a7f00000800010112000300000001000600000000, 40, 2, 2
          """)
  void aPhotoIsTurnedUpright(String exif, int width, int x, int y, @TempDir Path folder)
      throws Exception {
    BufferedImage stored = new BufferedImage(40, 20, BufferedImage.TYPE_INT_RGB);
    stored.createGraphics().fillRect(0, 0, 8, 8);
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    ImageIO.write(stored, "jpeg", jpeg);
    HexFormat hex = HexFormat.of();
    String photo =
        hex.formatHex(jpeg.toByteArray())
            .replaceFirst("ffdb", "ffe10020457869660000" + exif + "ffdb");
    Path file = Files.write(folder.resolve("photo.jpg"), hex.parseHex(photo));

    String sent = ImagePreparer.fit(file, "image/jpeg").path("image").asText();

    BufferedImage shown = ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(sent)));
    assertThat(shown.getWidth()).isEqualTo(width);
    assertThat(shown.getRGB(x, y) & 0xff).isGreaterThan(200);
  }
}
