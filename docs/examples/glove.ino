// Five flex sensors, an MPU-6050 and a button, on an ESP32. It has not been run on hardware.
#include <Wire.h>

const int FLEX_PINS[] = {32, 33, 34, 35, 36};  // thumb first
const int BUTTON_PIN = 4;                      // wired to ground
const int MPU = 0x68;
const unsigned long PERIOD_MS = 20;

void setRegister(int address, int value) {
  Wire.beginTransmission(MPU);
  Wire.write(address);
  Wire.write(value);
  Wire.endTransmission();
}

void printAxes(const char *label, int firstRegister) {
  Wire.beginTransmission(MPU);
  Wire.write(firstRegister);
  Wire.endTransmission(false);
  bool answered = Wire.requestFrom(MPU, 6) == 6;
  Serial.print(label);
  for (int axis = 0; axis < 3; axis++) {
    int high = Wire.read(), low = Wire.read();
    Serial.print(' ');
    Serial.print(answered ? (int16_t)(high << 8 | low) : 0);  // zeros show up as a dead sensor
  }
}

void setup() {
  Serial.begin(115200);
  pinMode(BUTTON_PIN, INPUT_PULLUP);
  Wire.begin();
  setRegister(0x6B, 0x00);  // wake up
  setRegister(0x1B, 0x10);  // 1000 degrees a second: signing clips the default range
  setRegister(0x1C, 0x08);  // 4 g
}

void loop() {
  unsigned long now = millis();
  Serial.print("ms: ");
  Serial.print(now);
  Serial.print(" flex:");
  for (int pin : FLEX_PINS) {
    Serial.print(' ');
    Serial.print(analogRead(pin));
  }
  printAxes(" acc:", 0x3B);
  printAxes(" gyro:", 0x43);
  Serial.print(" button: ");
  Serial.println(digitalRead(BUTTON_PIN));
  while (millis() - now < PERIOD_MS) delay(1);
}
