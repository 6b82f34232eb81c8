name: Signal
