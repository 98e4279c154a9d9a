//! Seeded random numbers, so that a failure can be run again.

pub struct Random {
    state: u64,
    /// Choices to make before any random one, last first.
    script: Vec<u8>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut random = Self { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1, script: Vec::new() };
        random.below(1);
        random
    }

    /// Lets a fuzzer make the first choices.
    #[allow(dead_code)]
    pub fn after(self, choices: &[u8]) -> Self {
        Self { script: choices.iter().rev().copied().collect(), ..self }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        if let Some(choice) = self.script.pop() {
            return usize::from(choice) % bound;
        }
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        ((self.state >> 16) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
